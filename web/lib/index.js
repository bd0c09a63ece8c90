// The stable interface. The modules behind it may change.

export { Board, COLUMNS, ENTRY_COLUMN, ENTRY_ROW, ROWS } from "./engine/board.js";
export { resolve } from "./engine/chain.js";
export { Game } from "./engine/game.js";
export { Key } from "./engine/motion.js";
export { Rotation } from "./engine/pieces.js";
export { IllegalLock } from "./engine/playfield.js";
export { CLASSIC_1 } from "./engine/ruleset.js";

export { formatReplay, parseReplays } from "./replays/files.js";
export { MalformedLog, decodeLog, encodeLog } from "./replays/log.js";
export { Playback } from "./replays/playback.js";
export { Recorder } from "./replays/recorder.js";
export { Verifier, verify } from "./replays/verifier.js";

export { DuelPlayback } from "./duel/playback.js";
export { verifyDuel } from "./duel/verifier.js";

export { Client } from "./client/client.js";
export { CallError } from "./client/errors.js";
export { Guest, nameOf } from "./client/guest.js";

export { Runs } from "./runs/runs.js";

/** @typedef {import("./engine/chain.js").Chain} Chain */
/** @typedef {import("./engine/chain.js").Group} Group */
/** @typedef {import("./engine/chain.js").Step} Step */
/** @typedef {import("./engine/game.js").Turn} Turn */
/** @typedef {import("./engine/motion.js").FallingPair} FallingPair */
/** @typedef {import("./engine/motion.js").Position} Position */
/** @typedef {import("./engine/pieces.js").Cell} Cell */
/** @typedef {import("./engine/pieces.js").Pair} Pair */
/** @typedef {import("./engine/pieces.js").Piece} Piece */
/** @typedef {import("./engine/pieces.js").PieceAt} PieceAt */
/** @typedef {import("./engine/pieces.js").Placement} Placement */
/** @typedef {import("./engine/ruleset.js").Mode} Mode */
/** @typedef {import("./engine/ruleset.js").Ruleset} Ruleset */
/** @typedef {import("./replays/files.js").ReplayRecord} ReplayRecord */
/** @typedef {import("./replays/log.js").LogEvent} LogEvent */
/** @typedef {import("./replays/log.js").LogKind} LogKind */
/** @typedef {import("./replays/rejections.js").Rejection} Rejection */
/** @typedef {import("./replays/track.js").Moment} Moment */
/** @typedef {import("./replays/verifier.js").Outcome} Outcome */
/** @typedef {import("./replays/verifier.js").Replay} Replay */
/** @typedef {import("./replays/verifier.js").Result} Result */
/** @typedef {import("./duel/records.js").DuelRecord} DuelRecord */
/** @typedef {import("./duel/rejections.js").DuelRejection} DuelRejection */
/** @typedef {import("./duel/result.js").DuelResult} DuelResult */
/** @typedef {import("./duel/verifier.js").DuelOutcome} DuelOutcome */
/** @typedef {import("./duel/verifier.js").DuelReplay} DuelReplay */
/** @typedef {import("./client/connection.js").TokenProvider} TokenProvider */
/** @typedef {import("./client/messages.js").Advice} Advice */
/** @typedef {import("./client/messages.js").Board} BoardInfo */
/** @typedef {import("./client/messages.js").Case} Case */
/** @typedef {import("./client/messages.js").Decision} Decision */
/** @typedef {import("./client/messages.js").Duel} Duel */
/** @typedef {import("./client/messages.js").Entry} Entry */
/** @typedef {import("./client/messages.js").Leaderboard} Leaderboard */
/** @typedef {import("./client/messages.js").PlayerStats} PlayerStats */
/** @typedef {import("./client/messages.js").Run} Run */
/** @typedef {import("./client/messages.js").Verdict} Verdict */
/** @typedef {import("./runs/live-run.js").LiveRun} LiveRun */
