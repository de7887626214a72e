import { Failure } from "../common/failure.ts";

type RequestError = { name?: string; status?: number; message?: string; errors?: { type?: string; message: string }[] };

/** A wrong link or an old token is an everyday mistake, so it gets a fix in place of a stack. */
export function refusalIn(error: unknown): Failure | undefined {
  const { name, status = 0, message, errors } = (error ?? {}) as RequestError;
  const graphql = name === "GraphqlResponseError" ? errors?.[0] : undefined;
  const isRefused = name === "HttpError" && [401, 403, 404].includes(status);
  if (!isRefused && !["NOT_FOUND", "FORBIDDEN"].includes(graphql?.type ?? "")) return undefined;
  const words = (graphql?.message ?? message ?? "").replace(/\.$/, "");
  return new Failure(`GitHub says: ${words}.`, "Check the name, and that the token is current and has access there.");
}
