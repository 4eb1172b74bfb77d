import { Ground } from "../gen/taheet/accounts/v1/accounts_pb";
import { refusalOf } from "./refusal";

export interface Ban {
  ground: Ground;
  /** The operator's words. */
  reason: string;
  /** 0 for good. */
  untilMs: number;
}

/** The ban for which a call was refused, if it was. */
export function banOf(error: unknown): Ban | undefined {
  const { reason, metadata } = refusalOf(error);
  if (reason !== "PLAYER_BANNED") return undefined;
  return {
    ground: Ground[metadata.ground as keyof typeof Ground] ?? Ground.UNSPECIFIED,
    reason: metadata.reason ?? "",
    untilMs: Number(metadata.until_ms ?? 0),
  };
}
