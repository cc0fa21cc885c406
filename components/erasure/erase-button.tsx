import { Eraser } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import type { Decision } from "@/lib/contract/decision";
import { EraseDialog, type ErasureTarget } from "./erase-dialog";

interface EraseButtonProps {
  /** Null while there is nothing to erase. An open dialog stays open, to say how it went. */
  target: ErasureTarget | null;
  variant?: "ghost" | "secondary";
  children: ReactNode;
}

export function erasureTargetOf(decision: Decision | undefined): ErasureTarget | null {
  return decision && decision.status !== "pending" && !decision.erased ? { ids: [decision.id] } : null;
}

/** Draws nothing for anyone but an admin. */
export function EraseButton({ target, variant = "ghost", children }: EraseButtonProps): ReactNode {
  const { role } = useMe();
  const [chosen, setChosen] = useState<ErasureTarget | null>(null);
  return (
    <>
      {role === "admin" && target && (
        <Button size="sm" variant={variant} onClick={() => setChosen(target)}>
          <Eraser /> {children}
        </Button>
      )}
      {chosen && <EraseDialog target={chosen} onClose={() => setChosen(null)} />}
    </>
  );
}
