export const STATUSES = ["idle", "running", "waiting", "failed"] as const;
