CREATE TABLE `workspace` (
          `id` text PRIMARY KEY,
          `type` text NOT NULL,
          `name` text DEFAULT '' NOT NULL,
          `branch` text,
          `directory` text,
          `extra` text,
          `project_id` text NOT NULL,
          `time_used` integer NOT NULL,
          CONSTRAINT `fk_workspace_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `data_migration` (
          `name` text PRIMARY KEY,
          `time_completed` integer NOT NULL
        );
CREATE TABLE `account_state` (
          `id` integer PRIMARY KEY,
          `active_account_id` text,
          `active_org_id` text,
          CONSTRAINT `fk_account_state_active_account_id_account_id_fk` FOREIGN KEY (`active_account_id`) REFERENCES `account`(`id`) ON DELETE SET NULL
        );
CREATE TABLE `account` (
          `id` text PRIMARY KEY,
          `email` text NOT NULL,
          `url` text NOT NULL,
          `access_token` text NOT NULL,
          `refresh_token` text NOT NULL,
          `token_expiry` integer,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL
        );
CREATE TABLE `control_account` (
          `email` text NOT NULL,
          `url` text NOT NULL,
          `access_token` text NOT NULL,
          `refresh_token` text NOT NULL,
          `token_expiry` integer,
          `active` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `control_account_pk` PRIMARY KEY(`email`, `url`)
        );
CREATE TABLE `credential` (
          `id` text PRIMARY KEY,
          `integration_id` text,
          `label` text NOT NULL,
          `value` text NOT NULL,
          `connector_id` text,
          `method_id` text,
          `active` integer,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL
        );
CREATE TABLE `event_sequence` (
          `aggregate_id` text PRIMARY KEY,
          `seq` integer NOT NULL,
          `owner_id` text
        );
CREATE TABLE `event` (
          `id` text PRIMARY KEY,
          `aggregate_id` text NOT NULL,
          `seq` integer NOT NULL,
          `type` text NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_event_aggregate_id_event_sequence_aggregate_id_fk` FOREIGN KEY (`aggregate_id`) REFERENCES `event_sequence`(`aggregate_id`) ON DELETE CASCADE
        );
CREATE TABLE `permission` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `action` text NOT NULL,
          `resource` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `fk_permission_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `project_directory` (
          `project_id` text NOT NULL,
          `directory` text NOT NULL,
          `type` text,
          `strategy` text,
          `time_created` integer NOT NULL,
          CONSTRAINT `project_directory_pk` PRIMARY KEY(`project_id`, `directory`),
          CONSTRAINT `fk_project_directory_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `project` (
          `id` text PRIMARY KEY,
          `worktree` text NOT NULL,
          `vcs` text,
          `name` text,
          `icon_url` text,
          `icon_url_override` text,
          `icon_color` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_initialized` integer,
          `sandboxes` text NOT NULL,
          `commands` text
        );
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_context_epoch` (
          `session_id` text PRIMARY KEY,
          `baseline` text NOT NULL,
          `snapshot` text NOT NULL,
          `baseline_seq` integer NOT NULL,
          CONSTRAINT `fk_session_context_epoch_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_input` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `prompt` text NOT NULL,
          `delivery` text NOT NULL,
          `admitted_seq` integer NOT NULL,
          `promoted_seq` integer,
          `time_created` integer NOT NULL,
          CONSTRAINT `fk_session_input_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `type` text NOT NULL,
          `seq` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_session_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `todo` (
          `session_id` text NOT NULL,
          `content` text NOT NULL,
          `status` text NOT NULL,
          `priority` text NOT NULL,
          `position` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `todo_pk` PRIMARY KEY(`session_id`, `position`),
          CONSTRAINT `fk_todo_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_share` (
          `session_id` text PRIMARY KEY,
          `id` text NOT NULL,
          `secret` text NOT NULL,
          `url` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `fk_session_share_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE UNIQUE INDEX `event_aggregate_seq_idx` ON `event` (`aggregate_id`,`seq`);
CREATE INDEX `event_aggregate_type_seq_idx` ON `event` (`aggregate_id`,`type`,`seq`);
CREATE UNIQUE INDEX `permission_project_action_resource_idx` ON `permission` (`project_id`,`action`,`resource`);
CREATE INDEX `message_session_time_created_id_idx` ON `message` (`session_id`,`time_created`,`id`);
CREATE INDEX `part_message_id_id_idx` ON `part` (`message_id`,`id`);
CREATE INDEX `part_session_idx` ON `part` (`session_id`);
CREATE INDEX `session_input_session_pending_delivery_seq_idx` ON `session_input` (`session_id`,`promoted_seq`,`delivery`,`admitted_seq`);
CREATE UNIQUE INDEX `session_input_session_admitted_seq_idx` ON `session_input` (`session_id`,`admitted_seq`);
CREATE UNIQUE INDEX `session_input_session_promoted_seq_idx` ON `session_input` (`session_id`,`promoted_seq`);
CREATE UNIQUE INDEX `session_message_session_seq_idx` ON `session_message` (`session_id`,`seq`);
CREATE INDEX `session_message_session_type_seq_idx` ON `session_message` (`session_id`,`type`,`seq`);
CREATE INDEX `session_message_session_time_created_id_idx` ON `session_message` (`session_id`,`time_created`,`id`);
CREATE INDEX `session_message_time_created_idx` ON `session_message` (`time_created`);
CREATE INDEX `session_project_idx` ON `session` (`project_id`);
CREATE INDEX `session_workspace_idx` ON `session` (`workspace_id`);
CREATE INDEX `session_parent_idx` ON `session` (`parent_id`);
CREATE INDEX `todo_session_idx` ON `todo` (`session_id`);
CREATE TABLE "migration" (id TEXT PRIMARY KEY, time_completed INTEGER NOT NULL);
REPLACE INTO "event_sequence" VALUES ('ses_d2c52013fffeIkOMSgS6SVZEvT', 43, NULL);
REPLACE INTO "event" VALUES ('evt_2d3adfec2001jJhgAQYcv6fJGM', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 0, 'session.created.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"New session - 2027-01-01T23:55:25.248Z","agent":"build","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"high"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847725248}}}');
REPLACE INTO "event" VALUES ('evt_2d3adfef6001pJ4jmbL6YaHLXb', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"New session - 2027-01-01T23:55:25.248Z","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847725300}}}');
REPLACE INTO "event" VALUES ('evt_2d3adfefb001mmnz4dgp1TojN1', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 2, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3adfef4001VaPdAcDKx5lw34","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847725300},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "event" VALUES ('evt_2d3adfefd001grxi1jb0Fc2iGz', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 3, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3adfef9001OKh3f2cpIN4VdR","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3adfef4001VaPdAcDKx5lw34","type":"text","text":"say first words of opencode"},"time":1798847725309}');
REPLACE INTO "event" VALUES ('evt_2d3adff000011cm4cIYZzP5pdV', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 4, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"New session - 2027-01-01T23:55:25.248Z","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847725311}}}');
REPLACE INTO "event" VALUES ('evt_2d3adff080016VZAbdXIKuh3rs', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 5, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3adff08001VGnXM0DETil2My","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847725320},"parentID":"msg_2d3adfef4001VaPdAcDKx5lw34","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default"}}');
REPLACE INTO "event" VALUES ('evt_2d3adff47001TN9ZLJoqzh4wNH', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 6, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847725311}}}');
REPLACE INTO "event" VALUES ('evt_2d3adffa8001OOA2oalbzf2tEF', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 7, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847725479}}}');
REPLACE INTO "event" VALUES ('evt_2d3adffae001v6v6WwrqecBbti', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 8, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3adfef4001VaPdAcDKx5lw34","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847725300},"summary":{"diffs":[]},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0227001zTOxXiO87ewD79', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 9, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0226001zQobABIayHKWUW","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3adff08001VGnXM0DETil2My","type":"step-start","snapshot":"9e124fa176490ba397816fb97ce1ac365c6b2d93"},"time":1798847726119}');
REPLACE INTO "event" VALUES ('evt_2d3ae022b001DdXb9rL1opV7BX', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 10, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae022b001Qd742HJBsteb22","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3adff08001VGnXM0DETil2My","type":"text","text":"","time":{"start":1798847726123}},"time":1798847726123}');
REPLACE INTO "event" VALUES ('evt_2d3ae022e002L8wX6WqMc8gBMN', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 11, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae022b001Qd742HJBsteb22","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3adff08001VGnXM0DETil2My","type":"text","text":"first words of opencode","time":{"start":1798847726123,"end":1798847726126}},"time":1798847726126}');
REPLACE INTO "event" VALUES ('evt_2d3ae024c001BmE4F1AOcLU5iw', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 12, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae024c001ojxxgCU73dNiSr","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3adff08001VGnXM0DETil2My","type":"step-finish","reason":"stop","snapshot":"9e124fa176490ba397816fb97ce1ac365c6b2d93","cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}}},"time":1798847726156}');
REPLACE INTO "event" VALUES ('evt_2d3ae0251001S5NRtygpw7u93P', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 13, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3adff08001VGnXM0DETil2My","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847725320},"parentID":"msg_2d3adfef4001VaPdAcDKx5lw34","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default","finish":"stop"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0264001gkURVYLAdc0F6m', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 14, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3adff08001VGnXM0DETil2My","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847725320,"completed":1798847726179},"parentID":"msg_2d3adfef4001VaPdAcDKx5lw34","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default","finish":"stop"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae026f001jUDanXM4D5QLFX', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 15, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00045,"tokens":{"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847726191}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0292001yZZ70U7QZIwEZU', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 16, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3adfef4001VaPdAcDKx5lw34","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847725300},"summary":{"diffs":[]},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae02ad001l3e7tCfJP63LRy', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 17, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00045,"tokens":{"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847726253}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae02b1001msY961mWj960Yg', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 18, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02ad001vo6nszZdkVJPM0","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847726253},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae02b20010GH7leFNXO8u2J', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 19, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae02b0001pJkc1aGQjIjJXb","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02ad001vo6nszZdkVJPM0","type":"text","text":"run touch by-opencode"},"time":1798847726258}');
REPLACE INTO "event" VALUES ('evt_2d3ae02b4001hGlw3chqYCevvd', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 20, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00045,"tokens":{"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847726259}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae02b8001FnQRvzXYw9TtVq', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 21, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02b8001C7b5e0P0dky9cO","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847726264},"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae02db001Gi0L8kV5iH5sfF', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 22, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00045,"tokens":{"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847726299}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae02e100110MtlFnW52q6U4', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 23, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02ad001vo6nszZdkVJPM0","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847726253},"summary":{"diffs":[]},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae03000013Fxhz69NpYQFhg', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 24, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0300001xi2vtoelUn469i","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"step-start","snapshot":"9e124fa176490ba397816fb97ce1ac365c6b2d93"},"time":1798847726336}');
REPLACE INTO "event" VALUES ('evt_2d3ae0304001Cq0O7oq1MYBewd', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 25, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0303001KE4BlHXe1W6dkz","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"tool","callID":"toolu_7a799241b0b4fc9269149a96","tool":"bash","state":{"status":"pending","input":{},"raw":""}},"time":1798847726340}');
REPLACE INTO "event" VALUES ('evt_2d3ae03110011tEo9vIF0JU0L5', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 26, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0303001KE4BlHXe1W6dkz","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"tool","callID":"toolu_7a799241b0b4fc9269149a96","tool":"bash","state":{"status":"running","input":{"command":"touch by-opencode"},"time":{"start":1798847726353}}},"time":1798847726353}');
REPLACE INTO "event" VALUES ('evt_2d3ae0350001ejX1jc5KCrw3fn', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 27, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0303001KE4BlHXe1W6dkz","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"tool","callID":"toolu_7a799241b0b4fc9269149a96","tool":"bash","state":{"status":"running","input":{"command":"touch by-opencode"},"metadata":{"output":""},"time":{"start":1798847726353}}},"time":1798847726416}');
REPLACE INTO "event" VALUES ('evt_2d3ae035e001PG5rkCVMqdO1Ns', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 28, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0303001KE4BlHXe1W6dkz","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"tool","callID":"toolu_7a799241b0b4fc9269149a96","tool":"bash","state":{"status":"completed","input":{"command":"touch by-opencode"},"output":"(no output)","title":"touch by-opencode","metadata":{"output":"(no output)","exit":0,"truncated":false},"time":{"start":1798847726353,"end":1798847726430}}},"time":1798847726430}');
REPLACE INTO "event" VALUES ('evt_2d3ae03af001MXz0b8U1kw7tBZ', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 29, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae03af001YCVB7V1IRiDKdL","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"step-finish","reason":"tool-calls","snapshot":"52a68f29b45a60743107b6334d88b074807f075e","cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}}},"time":1798847726511}');
REPLACE INTO "event" VALUES ('evt_2d3ae03b2001EqmbjIdez3LUzF', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 30, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02b8001C7b5e0P0dky9cO","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847726264},"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default","finish":"tool-calls"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae03c7001BbCbgU2JvmWHMF', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 31, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae03c7001teS16Pj9r6JusF","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae02b8001C7b5e0P0dky9cO","type":"patch","hash":"9e124fa176490ba397816fb97ce1ac365c6b2d93","files":["{{root}}/repository-Mgpenz/by-opencode"]},"time":1798847726535}');
REPLACE INTO "event" VALUES ('evt_2d3ae03ca001WeTSTBYpgvDCG6', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 32, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02b8001C7b5e0P0dky9cO","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847726264,"completed":1798847726538},"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default","finish":"tool-calls"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae03cf001JT7q4dhQkKd2eH', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 33, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae03cf00134XXyE9lxirDjL","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847726543},"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae03d50010Jy4F7rabmASWb', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 34, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.0009,"tokens":{"input":200,"output":20,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847726548}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae03fb001qNr4COr6bj7vOQ', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 35, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae03fa001fD69QFs7lRufWU","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae03cf00134XXyE9lxirDjL","type":"step-start","snapshot":"52a68f29b45a60743107b6334d88b074807f075e"},"time":1798847726586}');
REPLACE INTO "event" VALUES ('evt_2d3ae03fc001gD0k8tgsuGzpvK', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 36, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae03fc001XaWbgHaggEN7Vh","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae03cf00134XXyE9lxirDjL","type":"text","text":"","time":{"start":1798847726588}},"time":1798847726588}');
REPLACE INTO "event" VALUES ('evt_2d3ae03fe0022Sk7cFi7iHykEK', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 37, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae03fc001XaWbgHaggEN7Vh","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae03cf00134XXyE9lxirDjL","type":"text","text":"done: (no output)","time":{"start":1798847726588,"end":1798847726590}},"time":1798847726590}');
REPLACE INTO "event" VALUES ('evt_2d3ae040a001Zn0PqWkFNbzbI3', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 38, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02ad001vo6nszZdkVJPM0","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847726253},"summary":{"diffs":[{"file":"by-opencode","patch":"Index: by-opencode\n===================================================================\n--- by-opencode\t\n+++ by-opencode\t\n","additions":0,"deletions":0,"status":"added"}]},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0417001r8c1qLbwk9CJAQ', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 39, 'message.part.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","part":{"id":"prt_2d3ae0417001vJCFBDRZlWCGNF","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","messageID":"msg_2d3ae03cf00134XXyE9lxirDjL","type":"step-finish","reason":"stop","snapshot":"52a68f29b45a60743107b6334d88b074807f075e","cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}}},"time":1798847726615}');
REPLACE INTO "event" VALUES ('evt_2d3ae0419001h76tcSrC3z8PM4', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 40, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae03cf00134XXyE9lxirDjL","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847726543},"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default","finish":"stop"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0425001r59XEuW1EbnUTp', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 41, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae03cf00134XXyE9lxirDjL","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"assistant","time":{"created":1798847726543,"completed":1798847726629},"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","modelID":"claude-sonnet-4-5","providerID":"anthropic","mode":"reins-ask","agent":"reins-ask","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"read":0,"write":0}},"variant":"default","finish":"stop"}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0429001rhUlF9AA1gP3rJ', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 42, 'session.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"ses_d2c52013fffeIkOMSgS6SVZEvT","slug":"glowing-nebula","projectID":"ceddd8fb795842b5e771833dbe8564ca10f27dae","directory":"{{root}}/repository-Mgpenz","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00135,"tokens":{"input":300,"output":30,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Scripted chat","agent":"reins-ask","model":{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"},"version":"1.19.5","time":{"created":1798847725248,"updated":1798847726633}}}');
REPLACE INTO "event" VALUES ('evt_2d3ae0443001nasPrZD2bSQVhM', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 43, 'message.updated.1', '{"sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","info":{"id":"msg_2d3ae02ad001vo6nszZdkVJPM0","sessionID":"ses_d2c52013fffeIkOMSgS6SVZEvT","role":"user","time":{"created":1798847726253},"summary":{"diffs":[{"file":"by-opencode","patch":"Index: by-opencode\n===================================================================\n--- by-opencode\t\n+++ by-opencode\t\n","additions":0,"deletions":0,"status":"added"}]},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"}}}');
REPLACE INTO "project_directory" VALUES ('ceddd8fb795842b5e771833dbe8564ca10f27dae', '{{root}}/repository-Mgpenz', NULL, NULL, 1798847723650);
REPLACE INTO "project" VALUES ('ceddd8fb795842b5e771833dbe8564ca10f27dae', '{{root}}/repository-Mgpenz', 'git', NULL, NULL, NULL, NULL, 1798847723641, 1798847724101, NULL, '[]', NULL);
REPLACE INTO "message" VALUES ('msg_2d3adfef4001VaPdAcDKx5lw34', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847725300, 1798847726227, '{"role":"user","time":{"created":1798847725300},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"},"summary":{"diffs":[]}}');
REPLACE INTO "message" VALUES ('msg_2d3adff08001VGnXM0DETil2My', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847725320, 1798847726180, '{"parentID":"msg_2d3adfef4001VaPdAcDKx5lw34","role":"assistant","mode":"reins-ask","agent":"reins-ask","variant":"default","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"claude-sonnet-4-5","providerID":"anthropic","time":{"created":1798847725320,"completed":1798847726179},"finish":"stop"}');
REPLACE INTO "message" VALUES ('msg_2d3ae02ad001vo6nszZdkVJPM0', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726253, 1798847726660, '{"role":"user","time":{"created":1798847726253},"agent":"reins-ask","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5","variant":"default"},"summary":{"diffs":[{"file":"by-opencode","patch":"Index: by-opencode\n===================================================================\n--- by-opencode\t\n+++ by-opencode\t\n","additions":0,"deletions":0,"status":"added"}]}}');
REPLACE INTO "message" VALUES ('msg_2d3ae02b8001C7b5e0P0dky9cO', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726264, 1798847726539, '{"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","role":"assistant","mode":"reins-ask","agent":"reins-ask","variant":"default","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"claude-sonnet-4-5","providerID":"anthropic","time":{"created":1798847726264,"completed":1798847726538},"finish":"tool-calls"}');
REPLACE INTO "message" VALUES ('msg_2d3ae03cf00134XXyE9lxirDjL', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726543, 1798847726630, '{"parentID":"msg_2d3ae02ad001vo6nszZdkVJPM0","role":"assistant","mode":"reins-ask","agent":"reins-ask","variant":"default","path":{"cwd":"{{root}}/repository-Mgpenz","root":"{{root}}/repository-Mgpenz"},"cost":0.00045,"tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"claude-sonnet-4-5","providerID":"anthropic","time":{"created":1798847726543,"completed":1798847726629},"finish":"stop"}');
REPLACE INTO "part" VALUES ('prt_2d3adfef9001OKh3f2cpIN4VdR', 'msg_2d3adfef4001VaPdAcDKx5lw34', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847725309, 1798847725310, '{"type":"text","text":"say first words of opencode"}');
REPLACE INTO "part" VALUES ('prt_2d3ae0226001zQobABIayHKWUW', 'msg_2d3adff08001VGnXM0DETil2My', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726119, 1798847726121, '{"snapshot":"9e124fa176490ba397816fb97ce1ac365c6b2d93","type":"step-start"}');
REPLACE INTO "part" VALUES ('prt_2d3ae022b001Qd742HJBsteb22', 'msg_2d3adff08001VGnXM0DETil2My', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726123, 1798847726127, '{"type":"text","text":"first words of opencode","time":{"start":1798847726123,"end":1798847726126}}');
REPLACE INTO "part" VALUES ('prt_2d3ae024c001ojxxgCU73dNiSr', 'msg_2d3adff08001VGnXM0DETil2My', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726156, 1798847726159, '{"reason":"stop","snapshot":"9e124fa176490ba397816fb97ce1ac365c6b2d93","type":"step-finish","tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0.00045}');
REPLACE INTO "part" VALUES ('prt_2d3ae02b0001pJkc1aGQjIjJXb', 'msg_2d3ae02ad001vo6nszZdkVJPM0', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726258, 1798847726259, '{"type":"text","text":"run touch by-opencode"}');
REPLACE INTO "part" VALUES ('prt_2d3ae0300001xi2vtoelUn469i', 'msg_2d3ae02b8001C7b5e0P0dky9cO', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726336, 1798847726337, '{"snapshot":"9e124fa176490ba397816fb97ce1ac365c6b2d93","type":"step-start"}');
REPLACE INTO "part" VALUES ('prt_2d3ae0303001KE4BlHXe1W6dkz', 'msg_2d3ae02b8001C7b5e0P0dky9cO', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726340, 1798847726434, '{"type":"tool","tool":"bash","callID":"toolu_7a799241b0b4fc9269149a96","state":{"status":"completed","input":{"command":"touch by-opencode"},"output":"(no output)","metadata":{"output":"(no output)","exit":0,"truncated":false},"title":"touch by-opencode","time":{"start":1798847726353,"end":1798847726430}}}');
REPLACE INTO "part" VALUES ('prt_2d3ae03af001YCVB7V1IRiDKdL', 'msg_2d3ae02b8001C7b5e0P0dky9cO', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726511, 1798847726513, '{"reason":"tool-calls","snapshot":"52a68f29b45a60743107b6334d88b074807f075e","type":"step-finish","tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0.00045}');
REPLACE INTO "part" VALUES ('prt_2d3ae03c7001teS16Pj9r6JusF', 'msg_2d3ae02b8001C7b5e0P0dky9cO', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726535, 1798847726536, '{"type":"patch","hash":"9e124fa176490ba397816fb97ce1ac365c6b2d93","files":["{{root}}/repository-Mgpenz/by-opencode"]}');
REPLACE INTO "part" VALUES ('prt_2d3ae03fa001fD69QFs7lRufWU', 'msg_2d3ae03cf00134XXyE9lxirDjL', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726586, 1798847726587, '{"snapshot":"52a68f29b45a60743107b6334d88b074807f075e","type":"step-start"}');
REPLACE INTO "part" VALUES ('prt_2d3ae03fc001XaWbgHaggEN7Vh', 'msg_2d3ae03cf00134XXyE9lxirDjL', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726588, 1798847726590, '{"type":"text","text":"done: (no output)","time":{"start":1798847726588,"end":1798847726590}}');
REPLACE INTO "part" VALUES ('prt_2d3ae0417001vJCFBDRZlWCGNF', 'msg_2d3ae03cf00134XXyE9lxirDjL', 'ses_d2c52013fffeIkOMSgS6SVZEvT', 1798847726615, 1798847726616, '{"reason":"stop","snapshot":"52a68f29b45a60743107b6334d88b074807f075e","type":"step-finish","tokens":{"total":110,"input":100,"output":10,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0.00045}');
REPLACE INTO "session" VALUES ('ses_d2c52013fffeIkOMSgS6SVZEvT', 'ceddd8fb795842b5e771833dbe8564ca10f27dae', NULL, NULL, 'glowing-nebula', '{{root}}/repository-Mgpenz', '', 'Scripted chat', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0.00135, 300, 30, 0, 0, 0, NULL, NULL, 'reins-ask', '{"id":"claude-sonnet-4-5","providerID":"anthropic","variant":"default"}', 1798847725248, 1798847726633, NULL, NULL);
REPLACE INTO "migration" VALUES ('20260127222353_familiar_lady_ursula', 1798847723371);
REPLACE INTO "migration" VALUES ('20260211171708_add_project_commands', 1798847723371);
REPLACE INTO "migration" VALUES ('20260213144116_wakeful_the_professor', 1798847723371);
REPLACE INTO "migration" VALUES ('20260225215848_workspace', 1798847723371);
REPLACE INTO "migration" VALUES ('20260227213759_add_session_workspace_id', 1798847723371);
REPLACE INTO "migration" VALUES ('20260228203230_blue_harpoon', 1798847723371);
REPLACE INTO "migration" VALUES ('20260303231226_add_workspace_fields', 1798847723371);
REPLACE INTO "migration" VALUES ('20260309230000_move_org_to_state', 1798847723371);
REPLACE INTO "migration" VALUES ('20260312043431_session_message_cursor', 1798847723371);
REPLACE INTO "migration" VALUES ('20260323234822_events', 1798847723371);
REPLACE INTO "migration" VALUES ('20260410174513_workspace-name', 1798847723371);
REPLACE INTO "migration" VALUES ('20260413175956_chief_energizer', 1798847723371);
REPLACE INTO "migration" VALUES ('20260423070820_add_icon_url_override', 1798847723371);
REPLACE INTO "migration" VALUES ('20260427172553_slow_nightmare', 1798847723371);
REPLACE INTO "migration" VALUES ('20260428004200_add_session_path', 1798847723371);
REPLACE INTO "migration" VALUES ('20260501142318_next_venus', 1798847723371);
REPLACE INTO "migration" VALUES ('20260504145000_add_sync_owner', 1798847723372);
REPLACE INTO "migration" VALUES ('20260507164347_add_workspace_time', 1798847723372);
REPLACE INTO "migration" VALUES ('20260510033149_session_usage', 1798847723372);
REPLACE INTO "migration" VALUES ('20260511000411_data_migration_state', 1798847723372);
REPLACE INTO "migration" VALUES ('20260511173437_session-metadata', 1798847723372);
REPLACE INTO "migration" VALUES ('20260601010001_normalize_storage_paths', 1798847723372);
REPLACE INTO "migration" VALUES ('20260601202201_amazing_prowler', 1798847723372);
REPLACE INTO "migration" VALUES ('20260602002951_lowly_union_jack', 1798847723372);
REPLACE INTO "migration" VALUES ('20260602182828_add_project_directories', 1798847723372);
REPLACE INTO "migration" VALUES ('20260603001617_session_message_projection_indexes', 1798847723372);
REPLACE INTO "migration" VALUES ('20260603040000_session_message_projection_order', 1798847723372);
REPLACE INTO "migration" VALUES ('20260603141458_session_input_inbox', 1798847723373);
REPLACE INTO "migration" VALUES ('20260603160727_jittery_ezekiel_stane', 1798847723373);
REPLACE INTO "migration" VALUES ('20260604172448_event_sourced_session_input', 1798847723373);
REPLACE INTO "migration" VALUES ('20260605003541_add_session_context_snapshot', 1798847723373);
REPLACE INTO "migration" VALUES ('20260605042240_add_context_epoch_agent', 1798847723373);
REPLACE INTO "migration" VALUES ('20260611035744_credential', 1798847723373);
REPLACE INTO "migration" VALUES ('20260611192811_lush_chimera', 1798847723373);
REPLACE INTO "migration" VALUES ('20260612174303_project_dir_strategy', 1798847723373);
REPLACE INTO "migration" VALUES ('20260622142730_simplify_session_context_epoch', 1798847723373);
REPLACE INTO "migration" VALUES ('20260622170816_reset_v2_session_state', 1798847723373);
REPLACE INTO "migration" VALUES ('20260622202450_simplify_session_input', 1798847723373);
PRAGMA user_version = 0;
