export { JoinPage as default } from "@/components/settings/link-page";
