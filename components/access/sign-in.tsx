"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { z } from "zod";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { Door, DoorForm } from "./door";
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
  const signIn = useMutation({
    mutationFn: (fields: object) => api.post("/sign-in", z.unknown(), fields),
    onSuccess: () => window.location.replace(destination()),
  });
  if (setup.data?.needed) return <SetupLinkNeeded />;
  return (
    <Door title="Sign in to Sayso">
      <Loaded query={setup}>
        {() => (
          <DoorForm onSubmit={signIn.mutate}>
            <Field label="Email">
              <Input name="email" type="email" autoComplete="username" required autoFocus />
            </Field>
            <Field label="Password">
              <Input name="password" type="password" autoComplete="current-password" required />
            </Field>
            <ErrorNotice error={signIn.error} />
            <Button
              type="submit"
              variant="primary"
              size="lg"
              className="w-full"
              loading={signIn.isPending || signIn.isSuccess}
            >
              Sign in
            </Button>
          </DoorForm>
        )}
      </Loaded>
      <p className="text-center text-xs text-faint">No account, or a lost password? Ask an admin.</p>
    </Door>
  );
}
