import { found } from "../refusal.ts";
import { timestamp } from "../world.ts";
import { link, pageSize } from "./paging.ts";

const outcomeOf = ({ status_code }) => (status_code >= 200 && status_code < 400 ? "success" : "failure");

export const appRoutes = {
  "apps/create-installation-access-token": ({ tokens, params }) => ({
    status: 201,
    body: {
      token: tokens.issue({ login: "council[bot]", installation: params.installation_id }),
      expires_at: timestamp(Date.now() + 3_600_000),
      permissions: { metadata: "read", contents: "read", issues: "write", pull_requests: "write" },
      repository_selection: "all",
    },
  }),

  "apps/list-webhook-deliveries"({ gh, url, params }) {
    const deliveries = gh.deliveries.filter((it) => !params.status || params.status === outcomeOf(it));
    const start = Number(params.cursor?.replace("v1_", "") ?? 0);
    const end = start + pageSize(params);
    const headers = end < deliveries.length ? { link: link(url, "next", { cursor: `v1_${end}` }) } : {};
    return { body: deliveries.slice(start, end), headers };
  },

  "apps/redeliver-webhook-delivery"({ gh, params }) {
    gh.redelivered.push(found(gh.deliveries.find(({ id }) => Number(id) === params.delivery_id)).id);
    return { status: 202, body: {} };
  },
};
