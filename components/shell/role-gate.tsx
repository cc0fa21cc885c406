import { Lock } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { navPageAt } from "./navigation";

/** Stands in for a page whose every request or button the server would refuse this person. */
export function RoleGate({ children }: { children: ReactNode }): ReactNode {
  const { role } = useMe();
  const pathname = usePathname();
  const page = navPageAt(pathname);
  // What lies below a page, such as one decision's replay, is for whoever can see that decision.
  if (page?.href !== pathname || page.roles.includes(role)) return children;
  return (
    <>
      <PageHeader title={page.label} />
      <EmptyState
        icon={Lock}
        title={`This page is for ${page.roles.map((one) => `${one}s`).join(" and ")}`}
        description={`You are signed in as an ${role}.`}
      >
        <Link href="/" className={buttonClass()}>
          Go to the inbox
        </Link>
      </EmptyState>
    </>
  );
}
