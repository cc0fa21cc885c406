import { z } from "zod";
import { api } from "@/components/api/client";
import { toastError } from "@/components/ui/toast";

export function signOut(): void {
  // A full page load leaves nothing of this person's in memory.
  api.post("/sign-out", z.unknown()).then(() => window.location.assign("/sign-in"), toastError);
}
