import { useEffect, useState } from "preact/hooks";
import { secondCount } from "../words/common";

export interface Deadline {
  /** As `performance.now()` will read. */
  at: number;
  totalMs: number;
}

/** The milliseconds until `performance.now()` reads `at`, kept fresh. */
export function useTimeLeft(at: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), 250);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, at - performance.now());
}

/** A ring that empties, and the seconds left. */
export function Clock({ deadline: { at, totalMs } }: { deadline: Deadline }) {
  const left = useTimeLeft(at);
  const seconds = Math.ceil(left / 1000);
  return (
    <span class={seconds <= 5 ? "clock urgent" : "clock"} role="timer" aria-label={secondCount(seconds)}>
      <svg viewBox="0 0 40 40" aria-hidden="true">
        <circle
          cx="20"
          cy="20"
          r="18"
          pathLength="1"
          stroke-dasharray="1"
          stroke-dashoffset={Math.max(0, 1 - left / totalMs)}
        />
      </svg>
      <b>{seconds}</b>
    </span>
  );
}
