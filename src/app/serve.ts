export async function serve(): Promise<undefined> {}
