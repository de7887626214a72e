import { matchAt } from "./place.ts";

export type Joint = {
  /** What stands between the name and the value. */
  joint: string;
  /** A `firm` joint can only be an assignment, and a `loose` one may be. A `list` has the value among its items. */
  tie: "firm" | "loose" | "list";
};

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "iy");

/** What joins a name to its value. */
const ASSIGNS = anyOf(
  // A field beside it: `name: X` above `value: …`, `key="X" value="…"`, `variable "X" { default = …`
  /["']?(?:,|\s?\{)?\s{1,40}["']?(?:android:)?(?:value|default)["']? ?[:=] {0,20}/,
  /" \{\r?\n(?:[ \t]{1,8}\w{1,20} {1,20}= [^\n]{1,200}\n){1,4}[ \t]{1,8}default {1,20}= /,
  /<\/key>\s{0,40}<string>/,
  // A label in bold
  /:\*\* |\*\*: /,
  // A declared type: `X: string = …`, `X string = …`, `X[] = …`
  /(?:\??: ?[&\w'[\]<>?| ]{1,30}?| string| As String|\[\d*\]| \{ get;[ \w;]{0,20}\}) = (?![[(])/,
  // A YAML block, and a value that a formatter put on the next line
  /:(?: [|>][-+]?)?\r?\n {1,40}(?=\S{1,8000}(?<!:)\r?(?:\n|$))/,
  /["']? ?[:=](?: [(\\])?\r?\n\s{1,40}(?=["'](?![^\n]{0,80}["']:))/,
  // A random value that starts like the rest of an operator
  /=(?=[=~][^\s"']{12})(?<=(?:^|\n)\w{1,60}=)/,
  /(?:\\?["'])?\]?[ \t]{0,40}(?::-|=>|<-|(?:[:?]|\|\||\?\?)?=(?![=~])|:(?!:))[ \t]{0,40}/,
  />\s{0,40}<!\[CDATA\[(?=[^\s\]]{1,256}\]\]>)/,
  /(?:["'][^<>\n]{0,40})?>(?=[^<>\s]{1,256}<\/)/,
);

/** What leads to the first item of a list, and from one item to the next. */
const OPENS_LIST = anyOf(
  /["']?(?:: [\w[\]]{1,20})? ?(?:[:=]|=>) ?[[{]\s{0,40}(?=["'][^\s"']{1,256}["'][^:])/,
  /:\r?\n {0,40}- /,
);
export const NEXT_ITEM = anyOf(/["'],\s{0,40}(?=["'])/, /["']?\r?\n {0,40}- /);

/** What joins them at times: an argument, a fallback, a comparison, or a mere space. */
const MAY_ASSIGN = anyOf(
  /(?:["'],\s{0,40}|\(|["']\) \{ |["']?[\])]? (?:\|\||\?\?|\?:|or|[!=]==?) )(?=["'])/,
  / is |[ \t]{1,40}/,
);

const TIES = [
  ["list", OPENS_LIST],
  ["firm", ASSIGNS],
  ["loose", MAY_ASSIGN],
] as const;

/** What joins the name that ends at `index` to a value. */
export function jointAt(text: string, index: number): Joint | undefined {
  for (const [tie, pattern] of TIES) {
    const match = matchAt(pattern, text, index);
    if (match) return { joint: match[0], tie };
  }
  return undefined;
}
