import { useEffect, useState } from "react";

export const TYPING_PAUSE_MS = 250;

/** The value as it was when it last stopped changing. */
export function useAfterPause<Value>(value: Value): Value {
  const [paused, setPaused] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return paused;
}
