import { useEffect, useEffectEvent } from "react";
import { createStore, useStore } from "@/components/ui/store";
import { changeSchema, type Change } from "@/lib/contract/audit";
import { streamChanges } from "@/lib/contract/endpoints/stream";
import { apiUrl } from "./client";

const BATCH_MS = 100;
const RECONNECT_MS = 1500;

/** `null` after each connection: anything may have changed meanwhile. */
type Listener = (changes: Change[] | null) => void;

const listeners = new Set<Listener>();
const isOffline = createStore(false);

function emit(changes: Change[] | null): void {
  for (const listener of listeners) listener(changes);
}

function openStream(): () => void {
  let source: EventSource;
  let batch: Change[] = [];
  let retry: number | undefined;

  function connect(): void {
    source = new EventSource(apiUrl(streamChanges));
    source.onopen = () => {
      isOffline.set(false);
      emit(null);
    };
    source.onmessage = (message: MessageEvent<string>) => {
      if (batch.push(changeSchema.parse(JSON.parse(message.data))) > 1) return;
      setTimeout(() => {
        const changes = batch;
        batch = [];
        emit(changes);
      }, BATCH_MS);
    };
    // The browser's own retry gives up for good on an error status, such as a proxy's during a restart.
    source.onerror = reconnect;
  }
  function reconnect(): void {
    source.close();
    isOffline.set(true);
    clearTimeout(retry);
    retry = window.setTimeout(connect, RECONNECT_MS);
  }

  connect();
  window.addEventListener("offline", reconnect);
  return () => {
    window.removeEventListener("offline", reconnect);
    clearTimeout(retry);
    source.close();
  };
}

/**
 * Follows the server's changes until the returned function is called. A browser allows six connections
 * to a host, so of the hidden tabs only the one that holds the lock keeps its stream open.
 */
export function followChanges(): () => void {
  const stopped = new AbortController();
  const { signal } = stopped;
  // Locks exist only on HTTPS and localhost.
  let holdsLock = !("locks" in navigator);
  let close: (() => void) | undefined;

  function update(): void {
    if (!signal.aborted && (holdsLock || !document.hidden)) {
      close ??= openStream();
    } else {
      close?.();
      close = undefined;
    }
  }
  function holdLock(): Promise<unknown> {
    holdsLock = true;
    update();
    return new Promise((release) => signal.addEventListener("abort", release));
  }

  if (!holdsLock) navigator.locks.request("sayso-changes", { signal }, holdLock).catch(update);
  document.addEventListener("visibilitychange", update, { signal });
  update();
  return () => {
    stopped.abort();
    update();
  };
}

/** Calls back with each batch of changes, at most ten times a second. */
export function useChanges(listener: Listener): void {
  const onChanges = useEffectEvent(listener);
  useEffect(() => {
    const subscribed: Listener = (changes) => onChanges(changes);
    listeners.add(subscribed);
    return () => void listeners.delete(subscribed);
  }, []);
}

export function useIsOffline(): boolean {
  return useStore(isOffline, Boolean);
}
