import { EVENTS } from "../../pipeline/1-parse-event.ts";

type WebhookName = {
  [Event in keyof typeof EVENTS]: `${Event}.${(typeof EVENTS)[Event][number]}`;
}[keyof typeof EVENTS];

/** The pipeline's events as Probot names them, such as `issue_comment.created`. */
export const WEBHOOK_NAMES = Object.entries(EVENTS).flatMap(([event, actions]) =>
  actions.map((action) => `${event}.${action}` as WebhookName),
);
