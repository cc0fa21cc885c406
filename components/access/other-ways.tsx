import { useMutation } from "@tanstack/react-query";
import { Building2, Fingerprint } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { api } from "@/components/api/client";
import { askForPasskey } from "@/components/api/passkeys";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { signInWithPasskey } from "@/lib/contract/endpoints/passkeys";

/** A plain link, since the browser must leave for the provider. */
export function SignOnLink({ children, ...link }: ComponentProps<"a">): ReactNode {
  return (
    <a className={buttonClass({ size: "lg", className: "w-full" })} {...link}>
      <Building2 /> {children}
    </a>
  );
}

export function PasskeySignIn({ onSignedIn }: { onSignedIn: () => Promise<void> }): ReactNode {
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: async () => api(signInWithPasskey, { body: { passkey: await askForPasskey({ to: "sign-in" }) } }),
    onSuccess: onSignedIn,
  });
  return (
    <>
      <Button size="lg" className="w-full" loading={isPending || isSuccess} onClick={() => mutate()}>
        <Fingerprint /> Sign in with a passkey
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}
