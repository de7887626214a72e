import type { Seat } from "../meeting/types.ts";

type Persona = Pick<Seat, "name" | "model"> & { brief: string };

export const personaSeat = ({ name, brief, model }: Persona, tier: Seat["tier"]): Seat => ({
  name,
  tier,
  model,
  role: `You are the ${name}.\n${brief}`,
});
