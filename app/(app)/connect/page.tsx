export { ConnectPage as default } from "@/components/machines/connect-page";
