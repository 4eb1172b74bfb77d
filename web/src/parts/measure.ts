import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { serverNow } from "../api/serverTime";

/** A ref to give an element, and the size that the page's layout gives it. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** This device's clock, read afresh every `ms`. */
export function useNow(ms: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return Date.now();
}

/** The server's clock, read afresh every `ms`. */
export function useServerNow(ms: number): number {
  useNow(ms);
  return serverNow();
}
