import { digest } from "../common/digest.ts";
import { Cancelled, explain, Interrupted } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import type { Config } from "../config/schema.ts";
import { carry } from "../findings/lifecycle.ts";
import { stepsOf } from "../meeting/journal.ts";
import { openMeeting } from "../meeting/meeting.ts";
import type { Setup } from "../meeting/types.ts";
import type { Input } from "../modes/mode.ts";
import type { Scope } from "../packet/incremental.ts";
import { buildPacket, type Packet } from "../packet/packet.ts";
import type { Subject } from "../packet/ports.ts";
import { sourceOf } from "../packet/source.ts";
import type { Report } from "../report/report.ts";
import { systemPrompt } from "../rounds/system-prompt.ts";
import { type Command, flagsOf, modeOf } from "./3-select-mode.ts";
import { modelsOf, personasOf } from "./seat-models.ts";

export type Sitting = Pick<Setup, "run" | "model" | "capCents" | "journal" | "signal" | "checkpoint" | "onProgress"> & {
  command: Command;
  config: Config;
  subject: Subject;
  reading?: Scope;
  input: Omit<Input, "flags" | "source" | "settings">;
  startedAt: number;
};

export const packetFor = ({
  journal,
  subject,
  command,
  config,
  reading,
}: Pick<Sitting, "journal" | "subject" | "command" | "config" | "reading">): Promise<Packet> =>
  stepsOf(journal)("packet", () =>
    buildPacket(subject, {
      topic: command.topic,
      ignore: config.ignore,
      instructions: config.instructions,
      ...reading,
    }),
  );

/** Runs the mode, and joins what it returns to the minutes. A mode that throws still gives a report. */
export async function deliberate(sitting: Sitting): Promise<Report> {
  const { command, config, subject, input } = sitting;
  const mode = modeOf(command);
  const { meeting, minutes } = openMeeting({
    ...sitting,
    models: modelsOf(config),
    seal: digest(await packetFor(sitting).catch(() => "")).slice(0, 8),
    system: systemPrompt(config.language),
    timeoutMs: config.call_timeout_seconds * 1000,
  });

  let result: Pick<Report, "outcome" | "coverage" | "failure">;
  try {
    const packet = await packetFor(sitting);
    const source = sourceOf(packet, subject.repository);
    if (mode.reviews) subject.repository.prepare?.(packet.commit);
    const outcome = await mode.run(meeting, {
      ...input,
      source,
      flags: flagsOf(command),
      settings: { personas: personasOf(config), huddle: config.huddle, seats: config.seats, effort: config.effort },
    });
    result = { outcome, ...(mode.reviews && !outcome.idle && { coverage: source.coverage() }) };
  } catch (error) {
    const cause = sitting.signal.aborted ? sitting.signal.reason : error;
    if (cause instanceof Interrupted || error instanceof Interrupted)
      throw cause instanceof Interrupted ? cause : error;
    result = { failure: { ...explain(cause), cancelled: cause instanceof Cancelled } };
  }

  const earlier = carry(input.earlierFindings, result.outcome?.settled);
  return masked({
    title: mode.title,
    ...result,
    minutes: minutes(),
    findings: result.outcome?.findings ?? [],
    earlier,
    seconds: (Date.now() - sitting.startedAt) / 1000,
  });
}
