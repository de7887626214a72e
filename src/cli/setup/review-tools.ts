import { localRepository } from "../../git/repository.ts";
import { declare } from "../../meeting/answer-schema.ts";
import type { ToolDeclaration } from "../../model/model.ts";
import { onChange, synthesis } from "../../modes/council/answers.ts";
import { repositoryTools } from "../../packet/tools.ts";
import { viewReader } from "../../packet/view.ts";

/** What a review declares to a model: the lookups, a seat's answer and the chair's. A check runs none of them. */
export function reviewTools(root: string): ToolDeclaration[] {
  const repository = localRepository(root, []);
  const lookups = repositoryTools(repository, viewReader(repository), { head: "HEAD", base: "HEAD" });
  return [...lookups, onChange, synthesis].map(declare);
}
