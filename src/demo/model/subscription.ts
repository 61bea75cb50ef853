/** The scripted model takes a bearer token that starts like this for a subscriber's login. */
const LOGIN_PREFIX = "sk-ant-oat01-";

export const SUBSCRIBER_TOKEN = `${LOGIN_PREFIX}scripted-dummy-login`;
export const EXPIRED_TOKEN = `${LOGIN_PREFIX}scripted-expired-login`;

/** A subscription has used this share of each window, from 0 to 1. */
export type Subscription = { "5h": number; "7d": number };

const WARNING_FROM = 0.9;
const HOUR_SECONDS = 3_600;
const WINDOWS = {
  "5h": { claim: "five_hour", hoursLeft: 2 },
  "7d": { claim: "seven_day", hoursLeft: 72 },
};

export function isSubscriber(authorization: string | undefined): boolean {
  return authorization?.startsWith(`Bearer ${LOGIN_PREFIX}`) ?? false;
}

export function isUsedUp(subscription: Subscription): boolean {
  return Object.values(subscription).some((used) => used >= 1);
}

/** Returns the headers with which the API tells a subscriber of their usage. The fullest window gives the status. */
export function usageHeaders(subscription: Subscription): Map<string, string> {
  const thisHour = Math.floor(Date.now() / 1000 / HOUR_SECONDS);
  const resetOf = (name: keyof Subscription) => (thisHour + WINDOWS[name].hoursLeft) * HOUR_SECONDS;
  const fullest = subscription["5h"] >= subscription["7d"] ? "5h" : "7d";
  const isNear = subscription[fullest] >= WARNING_FROM;
  const values = {
    status: isUsedUp(subscription) ? "rejected" : isNear ? "allowed_warning" : "allowed",
    reset: resetOf(fullest),
    "representative-claim": WINDOWS[fullest].claim,
    "5h-utilization": subscription["5h"],
    "5h-reset": resetOf("5h"),
    "7d-utilization": subscription["7d"],
    "7d-reset": resetOf("7d"),
    ...(isNear && { [`${fullest}-surpassed-threshold`]: WARNING_FROM }),
  };
  return new Map(Object.entries(values).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]));
}
