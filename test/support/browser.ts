import { ApiClient, PASSWORD, type Reply } from "./client";

/** Calls the API as a page does: with its cookies, and no key. */
export class Browser extends ApiClient {
  constructor(
    url: string,
    readonly cookies = new Map<string, string>(),
  ) {
    super(url);
  }

  static async signedIn(url: string, email: string, password = PASSWORD): Promise<Browser> {
    const browser = new Browser(url);
    await browser.ok("POST", "/sign-in", { email, password });
    return browser;
  }

  private get cookie(): string {
    return [...this.cookies].map(([name, value]) => `${name}=${value}`).join("; ");
  }

  private keepCookies(headers: Headers): void {
    for (const line of headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      if (value === "") this.cookies.delete(name);
      else this.cookies.set(name, value);
    }
  }

  override async send(method: string, path: string, body?: unknown, headers = {}): Promise<Reply> {
    const reply = await super.send(method, path, body, { cookie: this.cookie, origin: this.url, ...headers });
    this.keepCookies(reply.headers);
    return reply;
  }

  /** Opens an address, and gives the one that it redirects to. */
  async hop(url: string): Promise<string> {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: this.cookie } });
    this.keepCookies(response.headers);
    const [location, text] = [response.headers.get("location"), await response.text()];
    if (location === null) throw new Error(`${url} gave ${response.status}: ${text}`);
    return new URL(location, url).href;
  }
}
