export { JoinPage as default } from "@/components/access/link-page";
