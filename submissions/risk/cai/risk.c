#include <stdio.h>
#include <stdlib.h>
#define FILENAME "risk1.txt"
#define MAX(x,y) ((x)>(y)?(x):(y))
#define MIN(x,y) ((x)<(y)?(x):(y))

int main(void)
{
	FILE *fp;
	int seed,num,k,a,b,c,d,e,top,mid,att,def;

	fp=fopen(FILENAME,"r");
	while(fscanf(fp,"%d%d",&seed,&num)!=EOF)
	{
		srand(seed);
		att=def=0;
		for(k=1;k<=num;k++)
		{
			a=1+rand()%6; b=1+rand()%6; c=1+rand()%6;
			d=1+rand()%6; e=1+rand()%6;
			top=MAX(a,MAX(b,c));
			mid=a+b+c-top-MIN(a,MIN(b,c));	/* what is left over */
			if(top>MAX(d,e) && mid>MIN(d,e)) att++;
			if(top<=MAX(d,e) && mid<=MIN(d,e)) def++;
		}
		printf("Seed: %d, number of simulations: %d\n",seed,num);
		printf("Successful attacks: %d, %.3f%%\n",att,(float)att/num*100);
		printf("Successful defences: %d, %.3f%%\n",def,(float)def/num*100);
		printf("Draws: %d, %.3f%%\n",num-att-def,(float)(num-att-def)/num*100);
	}
	fclose(fp);
	return 0;
}
