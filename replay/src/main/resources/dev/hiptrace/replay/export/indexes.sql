CREATE UNIQUE INDEX processes_by_number ON processes (process);
CREATE UNIQUE INDEX paths_by_scope ON paths (process, scope_id);
