import { textOf } from "../common/bytes.ts";
import { Failure } from "../common/failure.ts";
import { connectGitHub, type GitHub, statusOf } from "./client.ts";

/** GitHub answers 404 for a private repository too, so a refusal and a missing file look alike. */
const REFUSALS = [401, 403, 404];

const howToGrant = (repository: string): string =>
  `Check the name. If it is private, give the Action the input \`config-token\`, with read access to the contents of ${repository}, or install the App there too. In a terminal, use a token that can read it.`;

async function readFile({ octokit }: GitHub, repository: string, path: string): Promise<string | undefined> {
  const [owner = "", repo = ""] = repository.split("/");
  const response = await octokit.rest.repos.getContent({ owner, repo, path }).catch((error) => {
    if (!REFUSALS.includes(statusOf(error) ?? 0)) throw error;
  });
  if (!response) return undefined;
  const { data } = response;
  const text =
    "encoding" in data && data.encoding === "base64" ? textOf(Buffer.from(data.content, "base64")) : undefined;
  if (text === undefined) throw new Failure(`\`${repository}/${path}\` is not a small text file.`, "Make it one.");
  return text;
}

/** Reads another repository's config from its default branch. `token` serves for that alone, in place of our own. */
export function parentConfigReader(github: GitHub, token?: string) {
  return async (repository: string, paths: readonly string[]): Promise<{ path: string; text: string }> => {
    const { baseUrl } = github.octokit.request.endpoint.DEFAULTS;
    const reader = token ? connectGitHub(repository, { token, baseUrl, timing: github.timing }) : github;
    for (const path of paths) {
      const text = await readFile(reader, repository, path);
      if (text !== undefined) return { path, text };
    }
    const whose = token ? "`config-token`" : "Council's token";
    throw new Failure(
      `The config extends ${repository}, but ${whose} cannot read \`${paths[0]}\` there.`,
      howToGrant(repository),
    );
  };
}
