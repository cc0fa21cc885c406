import { BellOff, BellRing, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useThisDevice } from "./this-device";

export function NotificationsButton(): ReactNode {
  const { status, isOn, isChanging, toggle } = useThisDevice();
  const bell = isOn ? <BellRing className="text-accent" /> : <BellOff />;
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Notify me on this device"
      title={isOn ? status?.words : "Notify me on this device"}
      aria-pressed={isOn}
      aria-busy={isChanging}
      className="-mr-2"
      onClick={toggle}
    >
      {isChanging ? <LoaderCircle className="animate-spin" /> : bell}
    </Button>
  );
}
