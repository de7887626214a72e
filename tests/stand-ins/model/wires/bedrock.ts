import { crc32 } from "node:zlib";
import { send } from "../../loopback.ts";
import { KEYS } from "../credentials.ts";
import { anthropic, bearerOf } from "./anthropic.ts";
import { REGIONAL_MARKUP, readCloudBody } from "./cloud.ts";

const SIGNED = /^AWS4-HMAC-SHA256 Credential=\w+\/\d{8}\/[\w-]+\/bedrock\/aws4_request, .*Signature=[0-9a-f]{64}$/;
const STRING_HEADER = 7;

/** By the status that Anthropic's own API would give. */
const EXCEPTIONS = {
  400: [400, "ValidationException"],
  401: [403, "UnrecognizedClientException", "The security token included in the request is invalid."],
  403: [403, "AccessDeniedException"],
  404: [404, "ResourceNotFoundException"],
  429: [429, "ThrottlingException"],
  529: [503, "ServiceUnavailableException"],
};

function uint32(number: number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

const withChecksum = (bytes) => Buffer.concat([bytes, uint32(crc32(bytes))]);

/** One message of AWS's binary event stream. */
function frame(headers: Record<string, string>, payload) {
  const fields = Object.entries({ ":content-type": "application/json", ...headers }).map(([name, value]) =>
    Buffer.from([name.length, ...Buffer.from(name), STRING_HEADER, 0, value.length, ...Buffer.from(value)]),
  );
  const head = Buffer.concat(fields);
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = withChecksum(Buffer.concat([uint32(16 + head.length + body.length), uint32(head.length)]));
  return withChecksum(Buffer.concat([prelude, head, body]));
}

function frameOf(event) {
  if (event.type === "ping") return "";
  if (event.type === "error") {
    const type = event.error.type === "overloaded_error" ? "serviceUnavailableException" : "internalServerException";
    return frame({ ":message-type": "exception", ":exception-type": type }, { message: event.error.message });
  }
  const bytes = Buffer.from(JSON.stringify(event)).toString("base64");
  return frame({ ":message-type": "event", ":event-type": "chunk" }, { bytes });
}

export const bedrock = {
  ...anthropic,
  name: "bedrock",
  callPath: /^\/bedrock\/model\/(.+)\/invoke-with-response-stream$/,
  modelsPath: undefined,
  isSignedIn: (headers) =>
    bearerOf(headers) === KEYS.bedrock ||
    (SIGNED.test(headers.authorization) && headers["x-amz-security-token"] === KEYS.bedrock),
  strictRefusal: "tools.0.custom.strict: Extra inputs are not permitted",
  contentType: "application/vnd.amazon.eventstream",
  framer: () => frameOf,

  read(sent, [profile]) {
    const [, area, model = profile] = /^(\w+)\.anthropic\.(.+)$/.exec(profile) ?? [];
    const { body, problems } = readCloudBody(sent, model);
    if (!area) problems.push(`${profile} is not an inference profile`);
    for (const key of ["stream", "cache_control"])
      if (key in sent) problems.push(`${key}: Extra inputs are not permitted`);
    return { body, problems, markup: area === "global" ? 1 : REGIONAL_MARKUP };
  },

  sendError(res, reply) {
    const [status, type, words] = EXCEPTIONS[reply.status] ?? [500, "InternalServerException"];
    const message = [words, reply.message].filter(Boolean).join(" ") || type;
    send(res, { status, headers: { "x-amzn-errortype": type, ...reply.headers }, body: { message } });
  },
};
