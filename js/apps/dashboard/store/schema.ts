/** Marks a file as ours: "adjg". */
export const APPLICATION_ID = 0x61646a67;

/**
 * A database's version is the number of these that it has had. They are a stored format: append a
 * new one, and never edit one that was released.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    runs INTEGER NOT NULL DEFAULT 0,
    evaluations INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE keys (
    id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    hash TEXT NOT NULL UNIQUE,
    ending TEXT NOT NULL,
    created_at TEXT NOT NULL,
    revoked_at TEXT
  ) STRICT;

  CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    purpose TEXT NOT NULL CHECK (purpose IN ('link', 'session')),
    expires_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE thresholds (
    project INTEGER NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (project, name)
  ) STRICT;

  CREATE TABLE branches (
    id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    last_run_at TEXT NOT NULL,
    UNIQUE (project, name)
  ) STRICT;
  CREATE INDEX branches_by_time ON branches (project, last_run_at);

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    uuid TEXT NOT NULL,
    branch INTEGER NOT NULL REFERENCES branches,
    started_at TEXT NOT NULL,
    day TEXT NOT NULL,
    info TEXT NOT NULL,
    UNIQUE (project, uuid)
  ) STRICT;
  CREATE INDEX runs_by_time ON runs (project, started_at);
  CREATE INDEX runs_by_branch ON runs (branch, started_at);

  CREATE TABLE tests (
    id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    hash TEXT NOT NULL,
    title TEXT NOT NULL,
    UNIQUE (project, hash)
  ) STRICT;

  -- One test in one run. A standing is 0 for failed, 1 for inconclusive and 2 for passed.
  CREATE TABLE results (
    run INTEGER NOT NULL REFERENCES runs,
    test INTEGER NOT NULL REFERENCES tests,
    started_at TEXT NOT NULL,
    standing INTEGER NOT NULL,
    evaluations INTEGER NOT NULL,
    PRIMARY KEY (run, test)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX results_by_standing ON results (run, standing, test);
  CREATE INDEX results_by_test ON results (test, started_at, run);

  CREATE TABLE evaluations (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    test INTEGER NOT NULL REFERENCES tests,
    position INTEGER,
    standing INTEGER NOT NULL,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX evaluations_by_test ON evaluations (run, test, standing);
  CREATE UNIQUE INDEX evaluations_once ON evaluations (run, position) WHERE position IS NOT NULL;

  -- In both tables of tallies, the kind '' is all kinds. The branch 0 is all branches.
  CREATE TABLE run_tallies (
    run INTEGER NOT NULL REFERENCES runs,
    kind TEXT NOT NULL,
    tally TEXT NOT NULL,
    PRIMARY KEY (run, kind)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE day_tallies (
    project INTEGER NOT NULL REFERENCES projects,
    branch INTEGER NOT NULL,
    day TEXT NOT NULL,
    kind TEXT NOT NULL,
    tally TEXT NOT NULL,
    PRIMARY KEY (project, branch, day, kind)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  ALTER TABLE projects ADD COLUMN keep_days INTEGER;

  -- One shard of a run, or in slot 0 all of it. Its head is its record without the cases.
  CREATE TABLE parts (
    run INTEGER NOT NULL REFERENCES runs,
    slot INTEGER NOT NULL,
    project INTEGER NOT NULL REFERENCES projects,
    uuid TEXT NOT NULL,
    expected INTEGER,
    received INTEGER NOT NULL,
    head TEXT NOT NULL,
    PRIMARY KEY (run, slot),
    UNIQUE (project, uuid)
  ) STRICT;
  INSERT INTO parts SELECT id, 0, project, uuid, NULL,
    (SELECT count(*) FROM evaluations WHERE run = runs.id),
    json_object(
      'version', 1, 'id', uuid, 'startedAt', started_at,
      'finishedAt', coalesce(info ->> 'finishedAt', ''),
      'runner', json(coalesce(info ->> 'runner', '{"name":"LLMAssert format","version":""}')),
      'shard', info -> 'shard', 'interrupted', info -> 'interrupted',
      'ci', json(iif(coalesce(info ->> 'ciProvider', info ->> 'ciUrl') IS NULL, NULL, json_object(
        'provider', coalesce(info ->> 'ciProvider', 'unknown'), 'url', info ->> 'ciUrl'))),
      'git', json_object('commit', info ->> 'commit', 'branch', nullif(info ->> 'branch', '')),
      'metadata', json((SELECT json_group_object(value ->> 0, value ->> 1)
        FROM json_each(info, '$.metadata'))),
      'errors', json_array(), 'cases', json_array())
    FROM runs;

  -- A standing is now 0 for failed, 1 inconclusive, 2 a low score, 3 passed and 4 skipped.
  ALTER TABLE results DROP COLUMN evaluations;
  UPDATE results SET standing = 3 WHERE standing = 2;

  ALTER TABLE runs DROP COLUMN info;
  ALTER TABLE runs ADD COLUMN checks_only INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE runs ADD COLUMN lineage TEXT;
  CREATE INDEX runs_by_lineage ON runs (project, lineage) WHERE lineage IS NOT NULL;
  -- The number of its tests for each standing.
  ALTER TABLE runs ADD COLUMN standings TEXT NOT NULL DEFAULT '{}';
  UPDATE runs SET standings = (SELECT json_group_object(CAST(standing AS TEXT), tests) FROM (
    SELECT standing, count(*) AS tests FROM results WHERE run = runs.id GROUP BY standing));

  -- Runs whose evaluators' scores were counted as checks.
  CREATE TABLE recounts (run INTEGER PRIMARY KEY REFERENCES runs) STRICT;
  INSERT INTO recounts SELECT DISTINCT run FROM evaluations WHERE instr(json, '"kind":"feedback"');

  -- An item is a case, or an evaluation if its run holds checks only.
  DROP INDEX evaluations_by_test;
  DROP INDEX evaluations_once;
  ALTER TABLE evaluations RENAME TO items;
  ALTER TABLE items DROP COLUMN standing;
  ALTER TABLE items ADD COLUMN slot INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX items_by_test ON items (test, run);
  CREATE UNIQUE INDEX items_once ON items (run, slot, position);
  `,
];
