/** Timers, ours and the clients', overflow soon after 24 days. */
export const MAX_HOOK_SECONDS = 20 * 24 * 60 * 60;
