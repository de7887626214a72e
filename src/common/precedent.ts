/** Something that the repository remembers, chosen because it may bear on the change under review. */
export type Precedent = {
  /** What people type, and what seats and the chair cite. */
  id: string;
  kind: "rule" | "decision" | "dismissal";
  title: string;
  /** The rule, the decision or the reason for the dismissal, in its writer's own words. */
  text: string;
  /** Empty for a file in a local checkout. */
  url: string;
  /** For a dismissal, the file that the finding was about. */
  path?: string | undefined;
  /** For a decision, the dissent of the time and what would reopen it. */
  dissent?: string[] | undefined;
  reopen?: string[] | undefined;
};

/** What a run was given of the repository's memory. `incomplete` says why some of it could not be read. */
export type Recalled = { precedents: Precedent[]; incomplete?: string | undefined };
