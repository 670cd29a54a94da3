import { WebAPIHTTPError, WebAPIPlatformError } from "@slack/web-api";
import { CoverloopError, messageOf } from "@/lib/platform/errors";

// Slack answers nearly every refusal with HTTP 200 and one of its own codes.
const PASSING_CODES = /^(rate_?limited|internal_error|fatal_error|service_unavailable|request_timeout)$/;
const REMEDIES: [code: RegExp, remedy: string][] = [
  [/auth|token|account_inactive/, "Set SLACK_BOT_TOKEN to the installed app's bot token."],
  [/^missing_scope$/, "Give the app the chat:write scope, and install it again."],
  [/^(not_in_channel|channel_not_found)$/, "Check the setting slack.channel, and invite the app to that channel."],
  [/^is_archived$/, "Unarchive the channel, or change the setting slack.channel."],
];

/** Sorts a failed call into an outage, which passes, and a set-up error, which lasts. */
export function slackErrorOf(error: unknown, channel: string): CoverloopError {
  const cause = `Slack did not take a message for ${channel} (${messageOf(error)}).`;
  const remedy = remedyFor(error);
  return new CoverloopError(remedy ? "setup" : "outage", cause, remedy ?? "It is tried again within 15 minutes.");
}

function remedyFor(error: unknown): string | undefined {
  if (error instanceof WebAPIHTTPError && error.statusCode < 500 && error.statusCode !== 408)
    return "Check SLACK_API_URL, and that the worker's network lets it reach Slack.";
  if (!(error instanceof WebAPIPlatformError) || PASSING_CODES.test(error.data.error)) return undefined;
  return REMEDIES.find(([code]) => code.test(error.data.error))?.[1] ?? "Check that the app may post in that channel.";
}
