import { ApiClient, PASSWORD, type Reply } from "./client";

/** Calls the API as a signed-in page does: with a cookie, and no key. */
export class BrowserClient extends ApiClient {
  private cookie = "";

  static async signIn(url: string, { email }: { email: string }): Promise<BrowserClient> {
    const browser = new BrowserClient(url);
    const { headers } = await browser.post("/sign-in", { email, password: PASSWORD });
    browser.cookie = headers.getSetCookie().map((cookie) => cookie.split(";")[0]).join("; ");
    return browser;
  }

  override send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Reply> {
    return super.send(method, path, body, { cookie: this.cookie, origin: this.url, ...headers });
  }
}
