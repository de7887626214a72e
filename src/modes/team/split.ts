import * as z from "zod";
import { unique } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import { paragraphs, withoutSeal } from "../../common/tagged.ts";
import { required } from "../../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat, Voice } from "../../meeting/types.ts";
import type { Source } from "../../packet/source.ts";
import { LEAD } from "./answers.ts";

const member = z.object({
  name: required("Its scope, in one to three words."),
  brief: required("All that it needs in order to start, and what it must leave to the others. At most 80 words."),
  tasks: z.array(z.string()).min(1).max(6).describe("One to six, each with a clear result."),
});

const split = shape({
  name: "submit_team",
  description: "The team and its scopes.",
  schema: z.object({
    mission: required("What must be found out, in one sentence."),
    members: z.array(member).min(1).max(4).describe("One to four."),
  }),
});

export type Plan = AnswerOf<typeof split>;

const TASK =
  "Split the <topic>, or the conversation itself if there is none, into scopes that do not overlap. A review splits into design, security, performance and tests; a bug into competing hypotheses; a feature into layers. Small or strictly ordered work gets one member. You may list files to find the seams, but do not investigate.";

function hasNamesakes({ members }: Plan): boolean {
  const names = [LEAD, ...members].map(({ name }) => slug(name));
  return unique(names).length < names.length;
}

/** Without the lead's plan there is no team, so this throws if the lead does not answer. */
export async function splitWork(meeting: Meeting, { packet, tools }: Source): Promise<Plan> {
  const listing = tools.filter(({ name }) => name === "list_files");
  const room = meeting.within("split", { context: [packet.brief], tools: [...listing, split] });
  const [lead] = await room.fanOut("split", [LEAD], {
    round: "Splitting the work",
    shape: split,
    turns: 2,
    prompt: () => TASK,
    check: (plan) => hasNamesakes(plan) && "two seats had the same name",
  });
  return (lead as Voice<Plan>).answer;
}

export function membersOf({ mission, members }: Plan): Seat[] {
  return members.map(({ name, brief, tasks }) => {
    const peers = members.map((peer) => peer.name).filter((peer) => peer !== name);
    const role = paragraphs(
      `You are "${name}", on a team whose mission is: ${mission}`,
      peers.length > 0 && `Your peers: ${peers.join(", ")}.`,
      brief,
      tasks.map((task, index) => `${index + 1}. ${task}`).join("\n"),
    );
    return { name, tier: "deep", role: withoutSeal(role) };
  });
}
