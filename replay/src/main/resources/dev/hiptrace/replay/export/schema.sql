-- Nothing needs a journal: the file gets its name only once it is complete.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;

CREATE TABLE processes (
  process INTEGER PRIMARY KEY, pid INTEGER, host TEXT, state TEXT, simulated INTEGER,
  begin_ns INTEGER, end_ns INTEGER, epoch_offset_ns INTEGER);
CREATE TABLE devices (
  process INTEGER, device INTEGER, runtime TEXT, name TEXT, memory_bytes INTEGER, architecture TEXT);
CREATE TABLE calls (
  process INTEGER, name TEXT, thread TEXT, thread_id INTEGER, begin_ns INTEGER, end_ns INTEGER,
  external_id INTEGER, scope_id INTEGER, path_exact INTEGER, ranges TEXT,
  correlation_id INTEGER, result INTEGER, device INTEGER, args TEXT, native_worker TEXT);
CREATE TABLE ops (
  process INTEGER, name TEXT, thread TEXT, thread_id INTEGER, begin_ns INTEGER, end_ns INTEGER,
  external_id INTEGER, scope_id INTEGER, path_exact INTEGER, ranges TEXT,
  correlation_id INTEGER, kind TEXT, device INTEGER, stream INTEGER, bytes INTEGER, direction TEXT,
  native_worker TEXT, capture_scope_id INTEGER, capture_path_exact INTEGER);
CREATE TABLE ranges (
  process INTEGER, name TEXT, thread TEXT, thread_id INTEGER, begin_ns INTEGER, end_ns INTEGER,
  external_id INTEGER, range_group TEXT, automatic INTEGER);
CREATE TABLE marks (
  process INTEGER, name TEXT, thread TEXT, thread_id INTEGER, time_ns INTEGER, external_id INTEGER);
CREATE TABLE unfinished_calls (
  process INTEGER, name TEXT, thread TEXT, thread_id INTEGER, begin_ns INTEGER, scope_id INTEGER);
CREATE TABLE pc_samples (
  process INTEGER, kernel TEXT, offset_bytes INTEGER, stall_reason TEXT, count INTEGER,
  scope_id INTEGER);
CREATE TABLE paths (
  process INTEGER, scope_id INTEGER, caller TEXT, path TEXT, PRIMARY KEY (process, scope_id));
CREATE TABLE jvm_pauses (
  process INTEGER, cause TEXT, detail TEXT, thread_id INTEGER, begin_ns INTEGER, end_ns INTEGER);
CREATE TABLE windows (process INTEGER, begin_ns INTEGER, end_ns INTEGER);
CREATE TABLE lost (process INTEGER, cause TEXT, count INTEGER);
CREATE TABLE caveats (text TEXT);
