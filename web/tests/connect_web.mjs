// Calls the server with the Connect project's own browser client, and prints what came back.
import { readFileSync } from "node:fs";

import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";

const [descriptors, baseUrl, protocol, format, token] = process.argv.slice(2);
const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(descriptors)));
const createTransport = protocol === "connect" ? createConnectTransport : createGrpcWebTransport;
const transport = createTransport({ baseUrl, useBinaryFormat: format === "binary" });
const runs = createClient(registry.getService("speedbonbon.v1.RunService"), transport);
const boards = createClient(registry.getService("speedbonbon.v1.LeaderboardService"), transport);
const headers = { authorization: `Bearer ${token}` };

async function refusal(call) {
  const error = await call.catch((error) => error);
  const [info] = error.findDetails(registry.getMessage("google.rpc.ErrorInfo"));
  return [Code[error.code], info?.reason ?? ""];
}

const DAILY = 2;
const run = await runs.startRun({ mode: DAILY }, { headers });
const submit = (log) => runs.submitRun({ runId: run.runId, log }, { headers });
const refusals = [
  await refusal(runs.startRun({ mode: DAILY })),
  await refusal(runs.startRun({ mode: DAILY }, { headers })),
  await refusal(submit(new Uint8Array(2 ** 21 + 1))),
  await refusal(submit(new Uint8Array(2 ** 23))),
];
const verdict = await submit(Buffer.from("U0IBAAcAtwkU", "base64"));
const board = await boards.getLeaderboard({ board: run.board }, { headers });
let streamed;
for await (const batch of boards.watchChanges({}, { headers })) {
  streamed = batch.changes.map((change) => change.runId);
  break;
}
const ranked = board.entries.map((entry) => entry.runId);
console.log(
  JSON.stringify({ runId: run.runId, pairs: verdict.result.pairs, ranked, streamed, refusals }),
);
process.exit();
