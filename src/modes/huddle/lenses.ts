import { groupBy } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import { capitalised } from "../../common/text.ts";

const GROUP_SIZE = 5;
const MAX_NAME = 60;
const TAKEN_NAMES = ["", "chair", "planner"];

/** These fill the seats that the planner leaves empty, or all of them if it fails. */
const STANDBY = [
  "Maintainer",
  "Site reliability engineer",
  "Product manager",
  "Security engineer",
  "Test engineer",
  "Support lead",
  "Data engineer",
  "Designer",
  "Finance partner",
  "Technical writer",
  "Compliance officer",
  "New team member",
  "Customer",
];

/** A profession, which decides what a member looks at. */
export type Lens = { name: string; why: string; group: number };

type Candidate = Omit<Lens, "group">;

const unexplained = (name: string): Candidate => ({ name: capitalised(name), why: "" });

/** The lenses that were asked for, then the planner's, then those on standby, dealt into sub-groups. */
export function chooseLenses(size: number, asked: string[], planned: Candidate[]): Lens[] {
  const candidates = [...asked.map(unexplained), ...planned, ...STANDBY.map(unexplained)];
  const allowed = candidates.filter(({ name }) => !TAKEN_NAMES.includes(slug(name)));
  const namesakes = [...groupBy(allowed, ({ name }) => slug(name)).values()];
  const groups = Math.ceil(size / GROUP_SIZE);
  return namesakes.slice(0, size).map((same, index) => ({
    name: same[0]?.name.trim().slice(0, MAX_NAME) ?? "",
    why: same.find(({ why }) => why)?.why ?? "",
    group: index % groups,
  }));
}
