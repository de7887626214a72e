import { digest } from "../../src/common/digest.ts";
import { openCheckout } from "../../src/git/checkout.ts";
import { memoryJournal } from "../../src/meeting/journal.ts";
import { openMeeting } from "../../src/meeting/meeting.ts";
import { connectModels } from "../../src/model/connect.ts";
import { buildPacket } from "../../src/packet/packet.ts";
import { readChange } from "../../src/packet/read-change.ts";
import { sourceOf } from "../../src/packet/source.ts";
import { loadConfig } from "../../src/pipeline/2-load-config.ts";
import { modelsOf } from "../../src/pipeline/seat-models.ts";
import { systemPrompt } from "../../src/rounds/system-prompt.ts";
import { BASE, CONFIG } from "./checkout.ts";

/** A meeting on a case's checkout, with the packet and the tools that the council gets, and nobody seated yet. */
export async function openMeetingIn(cwd: string) {
  const config = loadConfig(CONFIG);
  const subject = await openCheckout({ cwd, base: BASE });
  const change = await readChange(subject, config);
  const packet = buildPacket(subject, { change, topic: "", instructions: config.instructions });
  const { meeting, minutes } = openMeeting({
    run: packet.commit,
    model: connectModels(process.env),
    models: modelsOf(config),
    system: systemPrompt(config.language, new Date().toISOString()),
    seal: digest(packet).slice(0, 8),
    capCents: config.budget.per_run * 100,
    timeoutMs: config.call_timeout_seconds * 1000,
    journal: memoryJournal(),
    signal: new AbortController().signal,
    checkpoint: async () => {},
    onProgress() {},
  });
  return { meeting, minutes, source: sourceOf(packet, subject.repository) };
}
