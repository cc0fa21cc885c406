import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { isGrantId } from "@/lib/contract/scopes";

/** Leads to those of a verdict's rules that are scopes or nevers. */
export function GrantLinks({ ids }: { ids: string[] }): ReactNode {
  const grants = ids.filter(isGrantId);
  if (grants.length === 0) return null;
  return (
    <p className="mt-1 flex flex-wrap gap-x-3">
      {grants.map((id, at) => (
        <Link key={id} href={`/scopes?id=${id}`} className="underline underline-offset-2">
          See {id.startsWith("never_") ? "the never" : grants.length > 1 ? `scope ${at + 1}` : "the scope"}
        </Link>
      ))}
    </p>
  );
}
