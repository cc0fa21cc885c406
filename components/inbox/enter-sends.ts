import type { KeyboardEvent } from "react";

/** Enter in a one-line field, or Cmd/Ctrl+Enter in any. Shift+Enter is always a new line. */
function isSendKey(event: KeyboardEvent): boolean {
  if (event.key !== "Enter" || event.shiftKey || event.defaultPrevented || event.nativeEvent.isComposing) return false;
  const isOneLine = event.target instanceof Element && event.target.matches("input, [data-enter-sends]");
  return isOneLine || event.metaKey || event.ctrlKey;
}

/** A key handler that sends on that key. */
export function onSendKey(send: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (!isSendKey(event)) return;
    event.preventDefault();
    send();
  };
}
