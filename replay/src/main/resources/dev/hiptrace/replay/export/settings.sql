-- Nothing needs a journal: the file gets its name only once it is complete.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
