const BYTES_PER_TOKEN = 2.5;

/** A high estimate. Counting bytes keeps it high for scripts with about one token to a character. */
export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
