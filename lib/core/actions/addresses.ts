// Which machine and port a web address leads to.

const LOOPBACK_HOST = /^(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[(?:::1?|::ffff:7f\w\w:\w+)\])$/;
const MAX_ADDRESS = 2000;

/** As a browser reads it, which takes `127.1` and `LOCALHOST.` too, and an address without its scheme. */
function parsed(address: string): { host: string; port: string } | undefined {
  const text = address.trim().slice(0, MAX_ADDRESS);
  const whole = /^https?:/i.test(text) ? text : `http://${text}`;
  if (/^[a-z][\w+.-]*:(?!\d+(?:[/?#]|$))/i.test(text) && whole !== text) return undefined;
  if (!URL.canParse(whole)) return undefined;
  const { hostname, port } = new URL(whole);
  const host = hostname.replace(/\.$/, "");
  return { host: LOOPBACK_HOST.test(host) ? "localhost" : host, port };
}

export function isLoopback(address: string): boolean {
  // The part that is cut off could make all of the rest a user name.
  return address.length <= MAX_ADDRESS && parsed(address)?.host === "localhost";
}

/** With its port, and under one name for all of this machine's. */
export function hostOf(address: string): string | undefined {
  const found = address.length <= MAX_ADDRESS ? parsed(address) : undefined;
  return found && (found.port === "" ? found.host : `${found.host}:${found.port}`);
}

/** Only of an address that every program reads alike. Another name or number for this machine may be another server. */
export function loopbackPortOf(address: string): number | undefined {
  const port = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):(\d{1,5})(?:[/?#]|$)/i.exec(
    address,
  )?.[1];
  return port === undefined ? undefined : Number(port);
}

/** Whether the text is one of these addresses or holds one. All the names of this machine count as the same. */
export function mentionsAddress(text: string, addresses: string[]): boolean {
  const wanted = addresses.flatMap((address) => parsed(address) ?? []);
  if (wanted.length === 0) return false;
  const words = [text, ...(text.match(/https?:[^\s"'`<>()]+/gi) ?? []), ...text.split(/[\s"'`<>(),;=]+/)];
  return [...new Set(words)].some((word) => {
    const found = /[.:]|localhost/i.test(word) ? parsed(word) : undefined;
    return wanted.some(({ host, port }) => found?.host === host && found.port === port);
  });
}
