export { AfterMergeScreen as default } from "@/components/after-merge/after-merge-screen";

export const metadata = { title: "After the merge" };
