"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { hasRefusedAnswer, interruptedPerson } from "@/components/api/ended-sign-in";
import { meQuery } from "@/components/api/me";
import { Notice } from "@/components/ui/notice";
import { readText } from "@/components/ui/read-text";
import { Loaded } from "@/components/ui/states";
import { useStore } from "@/components/ui/store";
import { useUrlState } from "@/components/ui/use-url-state";
import { readMe, signIn } from "@/lib/contract/endpoints/sign-in";
import { SIGN_ON_FAILURES } from "@/lib/contract/sign-on";
import { Door } from "./door";
import { DoorForm } from "./door-form";
import { CurrentPasswordField, EmailField } from "./fields";
import { PasskeySignIn, SignOnLink } from "./other-ways";
import { SetupLinkNeeded } from "./setup";
import { setupStatusQuery } from "./setup-status";

const RETURN_CHECK_MS = 1500;

/** Where the person was going, as long as that is on this site. */
function destination(): string {
  const { origin, search } = window.location;
  const next = new URLSearchParams(search).get("next") ?? "/";
  const url = URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.origin === origin ? url.href : "/";
}

function sendPassword(form: FormData): Promise<unknown> {
  return api(signIn, { body: { email: readText(form, "email"), password: readText(form, "password") } });
}

export function SignIn(): ReactNode {
  const setup = useQuery(setupStatusQuery);
  const client = useQueryClient();
  const router = useRouter();
  const interruptedId = useStore(interruptedPerson, (id) => id);
  const wasRefused = useStore(hasRefusedAnswer, Boolean);
  const [{ failure, next }] = useUrlState(["failure", "next"]);
  const whyFailed = Object.entries(SIGN_ON_FAILURES).find(([word]) => word === failure)?.[1];
  const [isSigningOn, setSigningOn] = useState(false);

  /** Drafts live in memory. The same person goes on with them, and for anyone else a page load wipes them. */
  async function enter(): Promise<void> {
    client.removeQueries({ type: "inactive" });
    const me = interruptedId ? await client.fetchQuery(meQuery).catch(() => undefined) : undefined;
    if (me?.id !== interruptedId) return window.location.replace(destination());
    interruptedPerson.set(null);
    hasRefusedAnswer.set(false);
    router.replace(destination());
  }

  // Leaving for the provider would wipe the drafts, so that happens in another tab while this one waits.
  useQuery({
    queryKey: ["signed on"],
    queryFn: () =>
      api(readMe)
        .then(enter)
        .then(() => true),
    enabled: isSigningOn && interruptedId !== null,
    refetchInterval: RETURN_CHECK_MS,
    retry: false,
  });

  if (setup.data?.needed) return <SetupLinkNeeded />;
  return (
    <Door title="Sign in to Sayso">
      {interruptedId && (
        <Notice role="status" tone={wasRefused ? "danger" : "warning"}>
          Your sign-in ended{wasRefused && ", so your answer was not recorded"}. Sign in again here, and anything you
          typed on a card will still be there.
        </Notice>
      )}
      {whyFailed && (
        <Notice role="alert" tone="danger">
          {whyFailed}
        </Notice>
      )}
      <Loaded query={setup}>
        {({ signOnUrl, hasPasskeys }) => (
          <>
            {(signOnUrl || hasPasskeys) && (
              <div className="flex flex-col gap-2">
                {signOnUrl && (
                  <SignOnLink
                    href={`${signOnUrl}?${new URLSearchParams({ next: next || "/" })}`}
                    target={interruptedId ? "_blank" : undefined}
                    onClick={() => setSigningOn(true)}
                  >
                    Sign in with single sign-on
                  </SignOnLink>
                )}
                {hasPasskeys && <PasskeySignIn onSignedIn={enter} />}
              </div>
            )}
            <DoorForm send={sendPassword} submitLabel="Sign in" onSignedIn={enter}>
              <EmailField name="email" autoFocus={!signOnUrl} />
              <CurrentPasswordField label="Password" name="password" />
            </DoorForm>
          </>
        )}
      </Loaded>
      <p className="text-center text-xs text-faint">No account, or a lost password? Ask an admin.</p>
    </Door>
  );
}
