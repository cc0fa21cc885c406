export { Setup as default } from "@/components/access/setup";
