import { capitalised, count } from "../common/text.ts";
import { weighs } from "../findings/finding.ts";
import { StatusComment } from "../publish/status-comment.ts";
import { type Block, folded, md } from "../report/blocks.ts";
import { render } from "../report/markdown.ts";
import type { Standing } from "../report/report.ts";
import { standingLine } from "../report/standing.ts";
import { type ChangeState, isSameRevision } from "../state/standing.ts";
import { currentStatus, withNamed } from "../state/status-record.ts";
import type { Context } from "./context.ts";

function details({ findings, onlyExempt }: Standing): Block[] {
  const open = findings.filter(weighs).map(({ severity, title, url, path, id }) => {
    const name = url ? { text: title, url } : title;
    return md`**${capitalised(severity)}** ${name} in ${{ code: path }} · ${{ code: id }}`;
  });
  const exempt = onlyExempt.map(({ path, why }) => md`${{ code: path }}: ${why}`);
  return [{ list: open }, folded(`Left out: ${count(exempt.length, "file")}`, { list: exempt })];
}

export const isNamed = ({ history }: Context, state: ChangeState): boolean => {
  const last = history.status?.record.named.at(-1);
  return last !== undefined && isSameRevision(last, state);
};

/** Brings the status comment up to date when no run did, as after a clean rebase, a pause or a dismissal. */
export async function showStanding(standing: Standing, state: ChangeState, context: Context): Promise<void> {
  const { conversation, history, writer } = context;
  const record = withNamed(currentStatus(history, new Date().toISOString()), state, conversation);
  const line = md`${standingLine(standing)} at ${{ code: state.commit.slice(0, 7) }}`;
  const status = new StatusComment(writer, history, `${state.commit} ${history.postedIds.length}`);
  await status.end(record, line, render(details(standing)));
}
