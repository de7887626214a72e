/** A small repository, and a change to it with a real bug: each retry makes a new idempotency key. */
export const BEFORE = {
  "src/charge.ts": `import { gateway } from "./gateway";

export async function charge(order) {
  if (order.total <= 0) throw new Error("nothing to charge");
  const key = crypto.randomUUID();
  return gateway.charge(order.total, key);
}
`,
  "src/gateway.ts": `export const gateway = {
  charge: (cents, key) => post("/charges", { cents }, { "Idempotency-Key": key }),
};
`,
};

export const AFTER = {
  "src/charge.ts": `import { gateway } from "./gateway";

export async function charge(order) {
  for (let attempt = 0; attempt < 3; attempt++) {
    const key = crypto.randomUUID();
    try {
      return await gateway.charge(order.total, key);
    } catch {}
  }
}
`,
};

export const finding = (more = {}) => ({
  path: "src/charge.ts",
  line: 5,
  quote: "    const key = crypto.randomUUID();",
  title: "A retry charges twice",
  problem: "Each attempt has a new key.",
  severity: "blocker",
  fix: "Make the key once.",
  replacement: "",
  ...more,
});

export const numberedLines = (count, name = "line") =>
  `${Array.from({ length: count }, (_, index) => `const ${name}${index + 1} = ${index + 1};`).join("\n")}\n`;
