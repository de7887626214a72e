/** A file's page on GitHub, at one commit. */
export function fileUrl(repositoryUrl: string, commit: string, path: string): string {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return `${repositoryUrl}/blob/${commit}/${encoded}`;
}
