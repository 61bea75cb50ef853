/** Entry N takes the stored format from version N to N + 1. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    seq INTEGER NOT NULL,
    -- The last commit that rearranged its items. Replay can't cross it.
    rearranged INTEGER NOT NULL DEFAULT 0,
    -- It has a process or a turn, so a new host has to look at it.
    active INTEGER NOT NULL,
    state TEXT NOT NULL
  ) STRICT;
  CREATE INDEX chats_active ON chats (id) WHERE active;
  CREATE INDEX chats_by_folder ON chats (state ->> 'cwd');
  CREATE INDEX chats_timed ON chats (id) WHERE state -> 'timeLimits' IS NOT NULL;

  CREATE TABLE queued_prompts (
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (chat, id)
  ) STRICT;

  CREATE TABLE attachments (id TEXT NOT NULL, chat TEXT NOT NULL, PRIMARY KEY (id, chat)) STRICT;
  CREATE INDEX attachments_by_chat ON attachments (chat);

  CREATE TABLE items (
    row INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    id TEXT NOT NULL,
    position INTEGER NOT NULL,
    -- The commit that last wrote it, which makes this table the log that subscribers replay.
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    unfinished INTEGER NOT NULL,
    -- Empty while it is on the timeline, else the rewind notice that stands for it.
    abandoned TEXT NOT NULL DEFAULT '',
    body TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX items_by_id ON items (chat, id);
  CREATE UNIQUE INDEX items_by_position ON items (chat, abandoned, position);
  CREATE INDEX items_prompts ON items (chat, position) WHERE kind = 'user' AND abandoned = '';
  CREATE INDEX items_by_seq ON items (chat, seq);
  CREATE INDEX items_unfinished ON items (chat) WHERE unfinished;
  CREATE INDEX items_ledger ON items (chat) WHERE kind IN ('tool', 'request', 'notice');

  -- What Reins saw as a call happened, for the ledger.
  CREATE TABLE witnessed (row INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE, facts TEXT NOT NULL) STRICT;

  CREATE VIRTUAL TABLE search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');
  -- The index merges 64 pages at a time, inside a commit. Smaller pages keep that pause short.
  INSERT INTO search (search, rank) VALUES ('pgsz', 1000), ('automerge', 8), ('crisismerge', 64);
  -- Otherwise a few new segments, or the merge of a lone one, would hide an unfinished merge from a chat's deletion.
  INSERT INTO search (search, rank) VALUES ('usermerge', 2), ('deletemerge', 0);
  -- Items that have been written since the index last took them.
  CREATE TABLE unindexed (row INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE) STRICT;

  -- Chats that have items and no row in chats: half built, or deleted. Their items are removed a few at a time.
  CREATE TABLE discarded_chats (id TEXT PRIMARY KEY) STRICT;

  -- Agent sessions that Reins began, which are not offered for import.
  CREATE TABLE own_sessions (id TEXT PRIMARY KEY) STRICT;

  -- The whole of an item whose body was clipped, in slices.
  CREATE TABLE item_slices (
    row INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    number INTEGER NOT NULL,
    slice TEXT NOT NULL,
    PRIMARY KEY (row, number)
  ) STRICT;

  CREATE TABLE receipts (
    key TEXT PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    result TEXT NOT NULL
  ) STRICT;
  CREATE INDEX receipts_by_chat ON receipts (chat);

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    public_key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    last_seen INTEGER NOT NULL,
    push TEXT NOT NULL
  ) STRICT;

  CREATE TABLE news (chat TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE, news TEXT NOT NULL) STRICT;

  CREATE TABLE changed_turns (
    row INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    turn TEXT NOT NULL,
    title TEXT NOT NULL,
    at INTEGER NOT NULL,
    open INTEGER NOT NULL,
    incomplete INTEGER NOT NULL,
    UNIQUE (chat, turn)
  ) STRICT;

  CREATE TABLE changed_files (
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    turn TEXT NOT NULL,
    path TEXT NOT NULL,
    -- The turn has left it other than it found it.
    effective INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (chat, turn, path)
  ) STRICT;

  -- What the agent is told beside a prompt. One that waits for the next prompt has none.
  CREATE TABLE agent_notes (chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE, prompt TEXT, text TEXT NOT NULL) STRICT;
  CREATE INDEX agent_notes_by_prompt ON agent_notes (chat, prompt);

  CREATE TABLE trusted_folders (path TEXT PRIMARY KEY) STRICT;
  `,
  `
  -- The one clock: whatever is due later is a row here.
  CREATE TABLE alarms (
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (chat, kind)
  ) STRICT;
  CREATE INDEX alarms_by_time ON alarms (at);
  -- Each of these is due at once, and its first tick writes its real time.
  INSERT INTO alarms SELECT id, 'timeLimit', 0 FROM chats
    WHERE state -> 'timeLimits' IS NOT NULL OR state -> '$.terminal.pending.timeLimits' IS NOT NULL;
  DROP INDEX chats_timed;

  CREATE TABLE projects (root TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
  CREATE TABLE workspaces (root TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

  -- One owner takes the place of run, turn, terminal and held.
  UPDATE chats SET state = json_remove(
    json_set(
      state,
      '$.owner', json(CASE
        WHEN state ->> 'terminal' IS NOT NULL THEN json_object(
          'kind', 'terminal',
          'session', json_remove(json_set(state -> 'terminal', '$.id', state ->> '$.terminal.stay'), '$.stay')
        )
        WHEN state ->> 'run' IS NOT NULL THEN json_object(
          'kind', 'agent',
          'phase', CASE
            WHEN state ->> '$.run.reported' IS NULL THEN 'starting'
            WHEN state ->> '$.run.attaching' THEN 'attaching'
            ELSE 'ready'
          END,
          'run', json_remove(
            json_set(state -> 'run', '$.reported', coalesce(state ->> '$.run.reported', state ->> 'mode')),
            '$.attaching'
          ),
          'turn', state -> 'turn'
        )
        ELSE json_object('kind', 'asleep', 'turn', state -> 'turn')
      END),
      '$.settings', json_object(
        'model', state ->> 'model', 'effort', state ->> 'effort', 'options', state -> 'options', 'terminalArgs', json('[]')
      ),
      '$.trusted', json('false')
    ),
    '$.run', '$.turn', '$.terminal', '$.held', '$.model', '$.effort', '$.options'
  );
  UPDATE chats SET state = json_remove(state, '$.owner.turn') WHERE state ->> '$.owner.turn' IS NULL;
  UPDATE chats SET state = json_remove(state, '$.settings.options') WHERE state ->> '$.settings.options' IS NULL;

  -- The start of an older chat's last reply stands for its gist.
  UPDATE chats SET state = json_insert(state, '$.parent', NULL, '$.summary', coalesce((
    SELECT trim(replace(replace(replace(substr(body ->> 'text', 1, 200), char(10), ' '), '**', ''), char(96), ''))
    FROM items WHERE chat = chats.id AND abandoned = '' AND kind = 'assistant' AND body ->> 'parent' IS NULL
    ORDER BY position DESC LIMIT 1
  ), ''));

  CREATE TABLE project_rules (
    project TEXT NOT NULL,
    agent TEXT NOT NULL,
    rule TEXT NOT NULL,
    granted_by TEXT NOT NULL,
    at INTEGER NOT NULL,
    UNIQUE (project, agent, rule)
  ) STRICT;

  CREATE TABLE schedules (id TEXT PRIMARY KEY, next INTEGER, body TEXT NOT NULL) STRICT;

  CREATE TABLE own_commands (job TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
  -- A note about a row of the timeline goes where that row goes, in a fork and a rewind.
  ALTER TABLE agent_notes ADD COLUMN item TEXT;

  -- The host's own process or copy made this session, so it is deleted with its last chat.
  ALTER TABLE own_sessions ADD COLUMN begun INTEGER NOT NULL DEFAULT 0;
  `,
];
