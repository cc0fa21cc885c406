"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Loaded } from "@/components/ui/states";
import { Door } from "./door";
import { DoorForm } from "./door-form";
import { CurrentPasswordField, EmailField } from "./fields";
import { SetupLinkNeeded } from "./setup";
import { setupStatusQuery } from "./setup-status";

/** Where the person was going, as long as that is on this site. */
function destination(): string {
  const { origin, search } = window.location;
  const next = new URLSearchParams(search).get("next") ?? "/";
  const url = URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.origin === origin ? url.href : "/";
}

export function SignIn(): ReactNode {
  const setup = useQuery(setupStatusQuery);

  if (setup.data?.needed) return <SetupLinkNeeded />;
  return (
    <Door title="Sign in to Sayso">
      <Loaded query={setup}>
        {() => (
          <DoorForm route="/sign-in" submitLabel="Sign in" destination={destination}>
            <EmailField name="email" autoFocus />
            <CurrentPasswordField label="Password" name="password" />
          </DoorForm>
        )}
      </Loaded>
      <p className="text-center text-xs text-faint">No account, or a lost password? Ask an admin.</p>
    </Door>
  );
}
